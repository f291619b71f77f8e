"""Arrays in, frozen results out. Nothing here knows of Django, files or wording for reports."""
