from skillgauge.cli import main

raise SystemExit(main())
