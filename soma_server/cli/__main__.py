from soma_server.cli import main

main()
