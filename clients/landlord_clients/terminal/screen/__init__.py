"""The full-screen front end. Users' text reaches it only as `rich.text.Text`, never as markup."""
