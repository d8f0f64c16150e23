"""The menus and game modes, written once for both front ends."""
