# gnuplot -c loss.gnuplot LOG > loss.svg: the losses in a trainer's log; see plypipe-training(7).
set terminal svg size 720,440 background "white"
set datafile separator tab
set xlabel "step"
set ylabel "loss"
set grid
plot ARG1 using "step":"train_loss" with lines linewidth 2 title "training", \
     ARG1 using "step":"test_loss" with linespoints linewidth 2 title "held out"
