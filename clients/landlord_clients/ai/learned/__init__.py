"""The bots that use trained networks, which run on numpy and numba without torch.

The *policy* scores a seat's moves from what that seat sees. The *critic* estimates the value of a
game from all three hands. The *belief* head predicts the next seat's hand. A *summary* is the
policy's hidden vector for a position, which its heads share.
"""
