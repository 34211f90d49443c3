package record

// LevelSource is Inferred where a line states no level, and its Level was told from its words.
var LevelSource = define("level_source", "Level from", Words, Neutral)

// Inferred is the value of LevelSource.
const Inferred = "inferred"
