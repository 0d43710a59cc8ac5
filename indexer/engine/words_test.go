package engine

import "testing"

func TestFindsWords(t *testing.T) {
	for _, tc := range []struct {
		caption        string
		found, missing []string
	}{
		{"What a GOAL, from 30m!", []string{"goal", "GO wh", "30", "from,what", "goal!", " "}, []string{"oal", "goals", "goal kick", "m"}},
		{"¡Olé! L'équipe à São Paulo", []string{"ole", "OLÉ", "equipe", "l'e", "sao", "sa\u0303o"}, []string{"quipe"}},
		{"Großer Jubel in Łódź, Tromsø, İzmir, Diyarbakır", []string{"grosser", "GROẞ", "lodz", "tromso", "izmir", "DIYARBAKIR"}, nil},
		{"Ολυμπιακός ΓΚΟΛ, Спартак", []string{"ΟΛΥΜΠΙΑΚΟΣ", "γκόλ", "спар"}, []string{"партак"}},
		{"東京ドームでゴール2回", []string{"東京", "京", "ドーム", "ｺﾞｰﾙ", "ゴール 東京", "２回"}, []string{"京東", "コール"}},
		{"ประตูที่สวยมาก", []string{"ประตู", "สวย", "ที่"}, []string{"สวน"}},
		{"멋진 골입니다", []string{"골", "멋진"}, []string{"고", "입니다"}},
		{"هَدَف رائع", []string{"هدف"}, []string{"دف"}},
		{"yes⚽🔥 👍🏽 ❤️ 🇪🇸🇪🇪", []string{"⚽", "🔥⚽", "👍", "👍🏿", "❤", "🇪🇸", "🇪🇪", "yes"}, []string{"🎉", "🇸🇪"}},
		{"", nil, []string{"a"}},
	} {
		it := newItem(1)
		it.Caption = tc.caption
		e := engineOf(it)
		for want, queries := range [][]string{tc.missing, tc.found} {
			for _, words := range queries {
				if page, err := e.Search(guest, Query{Event: match, Words: words}); err != nil || page.Total != want {
					t.Errorf("%q in %q: total %d, error %v; want %d", words, tc.caption, page.Total, err, want)
				}
			}
		}
	}
}
