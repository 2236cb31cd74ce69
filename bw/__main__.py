from bw.cli import main

main()
