"""The built-in feature functions, in one module for each task.

Experiment files and saved models refer to a feature by its function name, and saved weights are
keyed by the strings that it returns. Changing either breaks saved models.
"""
