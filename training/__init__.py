"""Trains the models that altspot ships. Not part of the installed package."""
