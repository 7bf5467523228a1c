# gnuplot -c curve.gnuplot rounds.tsv: the Elo that the promotions add up to, as SVG.
set terminal svg size 640,400 background "white"
set datafile separator tab
set xlabel "Round"
set ylabel "Elo over round 0"
set xrange [0:*]
stats ARG1 using "total_elo" nooutput
set yrange [0:1.1 * STATS_max + 10]
set grid
plot ARG1 using "round":"total_elo" with linespoints pointtype 7 notitle
