from bracket.cli import main

main()
