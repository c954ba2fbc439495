"""The store on PostgreSQL, which any number of hubs may share.

A table is declared once, in `sqlite/formats`, and `schema` translates it. `formats` here holds only
what has no counterpart there.
"""
