"""Recipes, the trainer, distillation and export."""
