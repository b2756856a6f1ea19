"""Kaggle submissions: written, checked and scored."""
