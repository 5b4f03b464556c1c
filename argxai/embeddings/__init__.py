"""InterVENE: project a network's hidden layers, and explain the difference between two row groups as arguments."""
