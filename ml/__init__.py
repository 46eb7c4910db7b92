"""The science: arrays in, dataclasses out. No Django, no Celery."""
