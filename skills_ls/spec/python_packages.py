"""What is known of Python's modules and the packages that provide them."""

import sys
from collections.abc import Mapping

_IN_OTHER_RELEASES = """
    annotationlib compression aifc asynchat asyncore audioop cgi cgitb crypt distutils imghdr imp
    pipes sndhdr telnetlib urllib2 urlparse
"""
STANDARD_MODULES = sys.stdlib_module_names | frozenset(_IN_OTHER_RELEASES.split())

PACKAGE_OF_MODULE: Mapping[str, str] = {
    "Bio": "biopython",
    "bs4": "beautifulsoup4",
    "Crypto": "pycryptodome",
    "cv2": "opencv-python",
    "dateutil": "python-dateutil",
    "docx": "python-docx",
    "dotenv": "python-dotenv",
    "fitz": "pymupdf",
    "googleapiclient": "google-api-python-client",
    "jwt": "pyjwt",
    "PIL": "pillow",
    "pptx": "python-pptx",
    "serial": "pyserial",
    "skimage": "scikit-image",
    "sklearn": "scikit-learn",
    "win32com": "pywin32",
    "yaml": "pyyaml",
}
"""Where the two names differ."""
