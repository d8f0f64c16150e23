"""The coach's pages: the analysis of a position, playing on from one, and weaknesses."""
