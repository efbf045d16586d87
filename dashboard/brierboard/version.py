"""The version, in a file that the build can read without importing anything."""

__version__ = "1.0.0"
