"""The full-screen front end, built on Textual.

Text from users is always passed as `rich.text.Text`, so that it is never parsed as markup.
"""
