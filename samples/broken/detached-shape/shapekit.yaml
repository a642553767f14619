include: ["*.tscn"]
