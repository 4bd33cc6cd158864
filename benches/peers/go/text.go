// The rows strings and lines.
package main

import (
	"bufio"
	"fmt"
	"os"
	"strconv"
	"strings"
)

func build(rows, round int) string {
	lines := make([]string, rows)
	for row := range lines {
		lines[row] = "item" + strconv.Itoa(row) + "," + strconv.Itoa(row*7+round) + ",shelf " + strconv.Itoa(row%13)
	}
	return strings.Join(lines, "\n")
}

func tally(table string) int {
	total := 0
	for _, line := range strings.Split(table, "\n") {
		fields := strings.Split(line, ",")
		total += must(strconv.Atoi(fields[1]))
		if strings.HasSuffix(fields[2], "7") {
			total += len(strings.ReplaceAll(strings.ToUpper(fields[0]), "ITEM", "#"))
		}
	}
	return total
}

func tables(rows, rounds int) {
	total := 0
	for round := range rounds {
		total += tally(build(rows, round))
	}
	fmt.Println(total)
}

func lines() {
	input := bufio.NewScanner(os.Stdin)
	input.Buffer(make([]byte, 65536), 65536)
	output := bufio.NewWriterSize(os.Stdout, 65536)
	total := 0
	for input.Scan() {
		total += must(strconv.Atoi(input.Text()))
		line := append(append(output.AvailableBuffer(), input.Bytes()...), " makes "...)
		must(output.Write(append(strconv.AppendInt(line, int64(total), 10), '\n')))
	}
	check(output.Flush())
}
