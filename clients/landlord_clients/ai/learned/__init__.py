"""The bots that use trained networks, which run on numpy and numba without torch.

These terms are used throughout the package:

- The *policy* is the network that scores a seat's moves, from what that seat sees.
- The *critic* is the network that estimates the value of a game, from every hand.
- A *summary* is the policy's hidden vector for a position. Each of its output heads reads it.
- The *beliefs* are the output of one head, which predicts the hidden hands.
- A *determinization* is one possible way to deal the unseen cards to the hidden hands.
"""
