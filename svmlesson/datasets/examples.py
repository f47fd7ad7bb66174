"""Small fixed inputs of the live figures: sets of points, words, a headline and Reuters topics."""

import math

# Lesson 02: two negative points below a slab and two positive ones above it.
SLAB_POINTS = ((-2, -1), (2, -1), (-4, 2.6), (4, 2.8))
SLAB_LABELS = (-1, -1, 1, 1)

# Lesson 08: sets of points to shatter.
POINT_SETS = {
    "square": [(-1, 1), (1, 1), (1, -1), (-1, -1)],
    "triangle": [(0, 1.2), (1.2, -0.9), (-1.2, -0.9)],
    "three in a row": [(-1.2, -0.6), (0, 0), (1.2, 0.6)],
    "one inside three": [(0, 1.4), (1.3, -1), (-1.3, -1), (0, -0.2)],
    "six scattered": [(0, 1.4), (1.4, 0.4), (0.9, -1.2), (-0.9, -1.2), (-1.4, 0.4), (0, 0)],
    "six on a circle": [(1.3 * math.sin(k * math.pi / 3), 1.3 * math.cos(k * math.pi / 3)) for k in range(6)],
}

# Lesson 10: a headline to classify, and topics both frequent and rare.
HEADLINE = "Port strike delays ships loading wheat"
TOPICS = ("ship", "earn", "money-fx", "corn", "yen", "lead")

# Lesson 15: two words with many subsequences in common.
WORDS = ("science", "silence")
