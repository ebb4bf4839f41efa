package detect

// A share is the name of a language or an encoding, with its weight within its list.
type share struct {
	name   string
	weight float64
}

// A languageGroup lists languages that are saved in the same encodings. A
// language's weight is roughly its percentage of all legacy files, and an
// encoding's is its percentage within the group. Both are estimates.
type languageGroup struct{ languages, encodings []share }

var languageGroups = []languageGroup{
	{
		[]share{
			{"en", 12}, {"de", 12}, {"fr", 8}, {"es", 7}, {"pt", 7}, {"it", 4}, {"nl", 1}, {"sv", 2}, {"da", 1},
			{"no", 1}, {"fi", 1}, {"ca", .4}, {"gl", .1}, {"eu", .02}, {"af", .03}, {"is", .1}, {"fo", .02},
			{"ga", .04}, {"gd", .01}, {"sq", .05}, {"et", .1}, {"western-other", .1}, {"western-names", 3},
			{"hu", .05}, {"cs", .02}, // as far as these pages have their letters
			{"western-letters", .8}, {"western-codes", .1},
		},
		[]share{
			{"windows-1252", 70}, {"iso-8859-1", 20}, {"iso-8859-15", 4},
			{"ibm850", 2}, {"ibm437", 1.8}, {"ibm858", .1}, {"macintosh", 1.2}, {"hp-roman8", .02},
		},
	},
	{[]share{{"pt", .02}}, []share{{"ibm860", 100}}},
	{[]share{{"fr", .01}}, []share{{"ibm863", 100}}},
	{[]share{{"da", .02}, {"no", .02}}, []share{{"ibm865", 100}}},
	{[]share{{"is", .002}}, []share{{"ibm861", 100}, {"x-mac-icelandic", 100}}},
	{[]share{{"cy", .01}, {"ga", .002}, {"gd", .001}}, []share{{"iso-8859-14", 100}}},
	{[]share{{"se", .005}, {"is", .001}}, []share{{"iso-8859-10", 70}, {"iso-8859-4", 30}}},
	{
		[]share{{"pl", 3}, {"cs", 2.5}, {"hu", 1.5}, {"sk", .8}, {"hr", .7}, {"sl", .5}, {"ro", .5}, {"western-names", .5}, {"central-letters", .2}},
		[]share{{"windows-1250", 66}, {"iso-8859-2", 30}, {"ibm852", 3.5}, {"iso-8859-16", .2}, {"x-mac-ce", .2}},
	},
	{
		[]share{{"lt", .5}, {"lv", .3}, {"et", .2}, {"baltic-letters", .02}},
		[]share{{"windows-1257", 84}, {"iso-8859-13", 12}, {"iso-8859-4", 3}, {"iso-8859-10", .5}, {"ibm775", 4}},
	},
	{[]share{{"pl", .002}, {"sl", .001}}, []share{{"iso-8859-13", 100}}},
	{[]share{{"pl", .05}}, []share{{"mazovia", 100}}},
	{[]share{{"cs", .04}, {"sk", .01}}, []share{{"kamenicky", 100}}},
	{[]share{{"hu", .025}}, []share{{"cwi-2", 100}}},
	{[]share{{"hr", .002}, {"sl", .001}}, []share{{"x-mac-croatian", 100}}},
	{[]share{{"ro", .001}}, []share{{"x-mac-romanian", 100}}},
	{[]share{{"lt", .015}}, []share{{"ibm771", 40}, {"ibm774", 20}, {"ibm773", 20}, {"ibm772", 10}, {"ibm770", 10}}},
	{
		[]share{{"tr", 2}, {"turkish-letters", .05}},
		[]share{{"windows-1254", 72}, {"iso-8859-9", 27}, {"iso-8859-3", .3}, {"ibm857", 4}, {"x-mac-turkish", .1}},
	},
	{[]share{{"mt", .01}, {"eo", .01}}, []share{{"iso-8859-3", 100}}},
	{[]share{{"vi", .15}}, []share{{"windows-1258", 100}}},
	{
		[]share{{"ru", 14}, {"bg", 1}, {"cyrillic-letters", .5}},
		[]share{
			{"windows-1251", 80}, {"koi8-r", 8}, {"ibm866", 9}, {"koi8-u", .3},
			{"iso-8859-5", 1}, {"x-mac-cyrillic", .4}, {"ibm855", .2},
		},
	},
	{
		[]share{{"uk", 1.2}, {"be", .1}},
		[]share{{"windows-1251", 84}, {"koi8-u", 11}, {"ibm866", 3}, {"iso-8859-5", 1}, {"x-mac-cyrillic", .4}},
	},
	{
		[]share{{"sr", .2}, {"mk", .1}},
		[]share{{"windows-1251", 90}, {"iso-8859-5", 8}, {"ibm855", 1}, {"x-mac-cyrillic", .4}},
	},
	{[]share{{"bg", .03}}, []share{{"mik", 100}}},
	{[]share{{"uk", .02}}, []share{{"ibm1125", 100}}},
	{[]share{{"kk", .03}, {"ru", .01}}, []share{{"kz-1048", 70}, {"ptcp154", 30}}},
	{[]share{{"tg", .005}}, []share{{"koi8-t", 60}, {"ptcp154", 40}}},
	{[]share{{"ka", .01}}, []share{{"georgian-ps", 60}, {"georgian-academy", 40}}},
	{[]share{{"el", .8}, {"greek-letters", .02}}, []share{{"windows-1253", 60}, {"iso-8859-7", 36}, {"ibm737", 4}, {"ibm869", .3}, {"x-mac-greek", .2}}},
	{[]share{{"he", .7}}, []share{{"windows-1255", 85}, {"iso-8859-8", 12}, {"ibm862", 3}}},
	{[]share{{"he-visual", .04}}, []share{{"windows-1255", 40}, {"iso-8859-8", 35}, {"ibm862", 25}}},
	{[]share{{"ar", .7}}, []share{{"windows-1256", 94}, {"iso-8859-6", 6}, {"ibm720", 3}}},
	{[]share{{"fa", .3}, {"ur", .02}}, []share{{"windows-1256", 100}}},
	{[]share{{"th", .6}}, []share{{"windows-874", 100}}},
	{[]share{{"zh-Hans", 12}, {"zh-Hant", .2}, {"ja", .01}}, []share{{"gbk", 95}, {"gb18030", 5}}},
	{[]share{{"zh-Hant", 2.5}}, []share{{"big5", 90}, {"cp950", 10}}},
	{[]share{{"ja", 6}}, []share{{"shift_jis", 75}, {"euc-jp", 25}}},
	{[]share{{"ja-halfwidth", .1}}, []share{{"shift_jis", 95}, {"euc-jp", 5}}},
	{[]share{{"ko", 3}}, []share{{"euc-kr", 100}}},
}

// languagesWithoutApostrophes have one inside a word only in foreign names. Their DOS pages have
// a letter in its place.
var languagesWithoutApostrophes = []string{"pl", "cs", "sk", "hu", "hr", "sl", "lt", "lv"}

// damagedUTF8Weight is the weight of UTF-8 with stray bytes, in any language,
// as a percentage of that language's legacy files.
const damagedUTF8Weight = 5

// noLanguageShare is the share of any encoding's files that hold random bytes instead of text.
const noLanguageShare = .001
