"""`python -m landlord_clients.cli`, the same as `landlord`."""

from landlord_clients.cli import main

if __name__ == "__main__":
    main()
