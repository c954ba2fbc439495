"""What clients and hubs both need of the machine that they run on. The rules never import it."""
