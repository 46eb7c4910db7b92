"""The Django project, with one small app per subject."""
