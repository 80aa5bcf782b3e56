-- For export.py: frames that take time but leave the processor free, as those of a busy GPU do.
function draw()
  os.execute("sleep 0.05")
end
