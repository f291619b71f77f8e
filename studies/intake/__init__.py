"""Fitting a parsed table into what a study already holds, and storing it."""
