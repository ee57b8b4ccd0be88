"""Reads a site, and turns what it declares into verified skills."""
