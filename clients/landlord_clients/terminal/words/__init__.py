"""All the text that the player reads, in English or Simplified Chinese."""
