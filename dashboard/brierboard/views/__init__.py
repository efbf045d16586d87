"""Results to what people see: sentences, display tables, charts and the report. Start at `sentences.py`."""
