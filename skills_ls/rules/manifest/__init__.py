"""Faults in the manifests of plugins and marketplaces."""
