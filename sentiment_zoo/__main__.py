from sentiment_zoo.cli import main

main()
