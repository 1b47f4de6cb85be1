"""Generates the sample character, data/character.glb."""
