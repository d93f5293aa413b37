"""Tesseract, for scripts that the networks lack, and for reading without the networks."""
