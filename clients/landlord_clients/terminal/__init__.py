"""The terminal game, `landlord play`.

`modes` holds the menus. Two front ends draw them: `plain` as lines, and `screen` as a full screen.
"""
