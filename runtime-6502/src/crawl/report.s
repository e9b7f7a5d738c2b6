; The status lines above the map, the messages below it, and their sounds.

FIRST_MESSAGE_ROW = LAST_MAP_ROW + 1
SID = $d400                     ; the first voice
SID_PITCH   = SID + 1
SID_CONTROL = SID + 4
SID_DECAY   = SID + 5
SID_SUSTAIN = SID + 6
SID_VOLUME  = SID + 24

; The status lines borrow these between attacks.
shown_value     = roll
shown_maximum   = bonus
shown_level     = armour_class

.segment "ZEROPAGE"
actor_name:     .res 1
target_name:    .res 1
shown_skill:    .res 1

.segment "BSS"
status_is_stale: .res 1

.segment "CODE"

; In: X = a text from TEXT_HIT on.
.proc message
    lda message_colour-TEXT_HIT,x
    jmp message_in_colour
.endproc

; As `message`, with A = the colour. The sound dies away by itself, so it takes no time.
; When the rows run out, a blow is only heard, which keeps a crowded turn short; other news takes the last row.
.proc message_in_colour
    pha
    lda message_wave-TEXT_HIT,x
    beq @show
    ldy #0
    sty SID_CONTROL
    sty SID_SUSTAIN
    ldy message_pitch-TEXT_HIT,x
    sty SID_PITCH
    ldy #15
    sty SID_VOLUME
    pha
    and #$0f                    ; the low half is the decay
    sta SID_DECAY
    pla
    and #$f0
    ora #1
    sta SID_CONTROL
@show:
    lda message_row
    cmp #SCREEN_ROWS
    bcc @has_row
    cpx #TEXT_DEATH
    bcc @unseen
    dec message_row
@has_row:
    jsr text_show
    ldx message_row
    inc message_row
    pla
    ldy row_lengths,x
    jmp row_paint_to
@unseen:
    pla
    rts
.endproc

; In: X = a row, A = a colour.  Keeps X.
.proc row_paint
    ldy #SCREEN_COLUMNS-1
    jmp row_paint_to
.endproc

; As row_paint, up to the column Y.
.proc row_paint_to
    pha
    lda screen_row_low,x
    sta colour_row
    lda screen_row_high,x
    eor #>(SCREEN ^ COLOUR_RAM)
    sta colour_row+1
    pla
@paint:
    sta (colour_row),y
    dey
    bpl @paint
    rts
.endproc

.proc messages_clear
    lda #SCREEN_ROWS
    sta message_row
@next:
    dec message_row
    ldx #TEXT_HIT
    jsr text_erase
    lda message_row
    cmp #FIRST_MESSAGE_ROW
    bne @next
    rts
.endproc

; Nothing changes without a message. The second line divides, which takes long, so it has a flag of its own.
.proc status_update
    lda message_row
    cmp #FIRST_MESSAGE_ROW
    beq @done
    lda status_is_stale
    beq status_show
    bne status_show_all
@done:
    rts
.endproc

.proc status_show_all
    lda #0
    sta status_is_stale
.if ::POOL <> ::NONE
    ldx #POOL
    jsr pool_rounded
.repeat 2, i
    lda amount+i
    sta shown_value+i
.endrepeat
    ldx #POOL
    jsr stat_rounded
.repeat 2, i
    lda amount+i
    sta shown_maximum+i
.endrepeat
.endif
    lda #PEOPLE
    sta shown_skill
    jsr skill_choose
    bcs @show
    jsr skill_name_set
@show:
    ldx #TEXT_SKILL_STATUS
    jsr text_show
    jmp status_show
.endproc

.proc status_show
    ldx #1
@copy:
    lda my_current+HEALTH,x
    sta shown_value,x
    lda my_maximum+HEALTH,x
    sta shown_maximum,x
    dex
    bpl @copy
    inx
    stx shown_level+1
    lda my_level
    sta shown_level
    ldx #TEXT_STATUS
    jmp text_show
.endproc

; Out: `skill` = the hero's chosen one, or carry set if the hero has none.
.proc skill_choose
    ldx chosen_skill
    cpx my_skill_count
    bcs @done
    lda my_skills,x
    sta skill
@done:
    rts
.endproc
