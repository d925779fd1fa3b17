"""The small skill that the documentation's examples vary."""


def pdf_skill(*fields: str, name: str = "pdf", description: str = "Fills in PDF forms.") -> str:
    lines = ["---", f"name: {name}", f"description: {description}", *fields, "---"]
    return "\n".join([*lines, "Read the form first.", ""])
