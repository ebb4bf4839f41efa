package detect

import (
	"bytes"
	"compress/zlib"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestEachControlCountsWhereverItStands(t *testing.T) {
	for b := range byte(0xff) {
		b++
		for at := range 8 {
			word := []byte("ab\xd0\xb0 \t\r\n")
			word[at] = b
			assert.Equal(t, b < ' ' && textControls&(1<<b) == 0, hasBinaryBytes(bytes.Repeat(word, 4)), "%#x at %d", b, at)
		}
	}
}

func TestAShortZlibStreamIsBinary(t *testing.T) {
	var stream bytes.Buffer
	writer := zlib.NewWriter(&stream)
	_, err := writer.Write([]byte("0101 1010 0101"))
	require.NoError(t, err)
	require.NoError(t, writer.Close())
	assert.True(t, hasSignature(stream.Bytes()))
	assert.True(t, Detect(stream.Bytes(), nil).Binary)
	assert.False(t, Detect([]byte("x^2 + y^2 = r^2\n"), nil).Binary, "it only starts like one")
}
