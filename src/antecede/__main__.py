from antecede.cli import main

main()
