package format_test

import (
	"fmt"
	"io"
	"strings"
	"testing"

	"github.com/keyhole/keyhole/bench/family"
	"github.com/keyhole/keyhole/models"
	"github.com/keyhole/keyhole/models/format"
)

func BenchmarkRead(b *testing.B) {
	large, err := family.Find("large-aut")
	if err != nil {
		b.Fatal(err)
	}
	for _, kind := range []struct {
		name  string
		write func(io.Writer, *models.LTS) error
	}{{"aut", format.WriteAut}, {"dot", format.WriteDOT}} {
		for _, size := range []int{100_000, 1_000_000} {
			b.Run(fmt.Sprintf("%s/%d", kind.name, size), func(b *testing.B) {
				instance, err := large.Generate(size, 1)
				if err != nil {
					b.Fatal(err)
				}
				var text strings.Builder
				if err := kind.write(&text, instance.Files[0].LTS); err != nil {
					b.Fatal(err)
				}
				b.SetBytes(int64(text.Len()))
				for b.Loop() {
					mustRead(b, text.String(), format.Options{})
				}
			})
		}
	}
}
