"""Measures the judges: `python -m eval.judges`.

The English DeBERTa is the local judge because, on the recorded attribution games, it told false
memories from misread true ones better than mDeBERTa or flan-t5-base. The judge's thresholds were
chosen on those games.
"""
