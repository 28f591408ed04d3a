"""How well compounds match a spectrum that no model fits, measured by decoys."""
