"""Runs trigger tests against a model. The only package that calls one; it runs no tool."""
