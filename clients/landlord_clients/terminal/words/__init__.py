"""Everything that the player reads, in English or Simplified Chinese."""
