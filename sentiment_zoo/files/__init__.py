"""Users' tables in and out, as batches of typed columns."""
