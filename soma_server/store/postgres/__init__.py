"""The store on PostgreSQL, which any number of hubs may share."""
