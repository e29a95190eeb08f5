from adika.cli.main import main

main()
