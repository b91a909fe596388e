"""The MeClear paper's experiment on LoCoMo, and the plain memory benchmark."""
